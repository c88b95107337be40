package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class CartTest {
    private final Cart cart = new Cart();

    @Test
    void multiplies() {
        assertEquals(6, cart.total(2, 3, 1));
    }

    @Test
    void countsClosings() {
        cart.parse("1");
        assertEquals(1, cart.closings());
    }

    @Test
    void countsLargePrices() {
        assertEquals(1, cart.large(List.of(5, 500, 7)));
    }
}
