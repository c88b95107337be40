package shop;

public class LegacyAge {
    public boolean isAdult(int age) {
        return age >= 18;
    }
}
