package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ExportTest {
    @Test
    void doublesTheColumns() {
        assertEquals(6, new CartCsv().width(3));
    }
}
