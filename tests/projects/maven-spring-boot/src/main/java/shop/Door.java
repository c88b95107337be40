package shop;

import lombok.RequiredArgsConstructor;
import org.springframework.stereotype.Service;

@Service
@RequiredArgsConstructor
public class Door {
    private final Customers customers;

    public boolean admits(String name) {
        return customers.find(name).getAge() >= 18;
    }
}
