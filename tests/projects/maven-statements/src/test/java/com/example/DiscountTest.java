package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class DiscountTest {
    @Test
    void takesFiveOff() {
        assertEquals(5, new Coupon().apply(10));
    }
}
