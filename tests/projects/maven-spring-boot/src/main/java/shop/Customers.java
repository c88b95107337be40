package shop;

public interface Customers {
    Customer find(String name);
}
