package shop;

import lombok.Data;

@Data
public class Customer {
    private final int age;
}
