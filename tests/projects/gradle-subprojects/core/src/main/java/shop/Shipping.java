package shop;

public class Shipping {
    public static boolean isFree(int total) {
        return total >= 50;
    }

    public static int days(int distance) {
        return distance + 1;
    }
}
