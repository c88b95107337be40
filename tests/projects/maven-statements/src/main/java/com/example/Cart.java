package com.example;

import java.util.List;

public class Cart {
    private int closings;

    public int total(int price, int count, int fee) {
        return Math.max(
                price * count,
                fee);
    }

    public int untouched(int a) {
        return a + 1;
    }

    public int parse(String text) {
        try {
            return Integer.parseInt(text);
        } finally {
            closings++;
        }
    }

    public int closings() {
        return closings;
    }

    public long large(List<Integer> prices) {
        return prices.stream()
                .filter(price -> price > 100)
                .count();
    }

    public void drain(List<Integer> queue) {
        while (!queue.isEmpty()) {
            pop(queue);
        }
    }

    private void pop(List<Integer> queue) {
        queue.remove(0);
    }

    public static class Line {
        public boolean isFree(int price) {
            return price == 0;
        }
    }
}

class Coupon {
    int apply(int price) {
        return price - 5;
    }
}
