package com.example;

public interface Priced {
    int price();
}
