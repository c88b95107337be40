package com.example;

public class CartCsv {
    public int width(int columns) {
        return columns * 2;
    }
}
