package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueueTest {
    @Test
    void drains() {
        List<Integer> queue = new ArrayList<>(List.of(1, 2));
        new Cart().drain(queue);
        assertEquals(List.of(), queue);
    }
}
