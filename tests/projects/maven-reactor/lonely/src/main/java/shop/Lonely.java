package shop;

public class Lonely {
    public boolean isAdult(int age) {
        return age >= 18;
    }
}
