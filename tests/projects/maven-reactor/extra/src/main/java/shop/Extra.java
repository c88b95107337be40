package shop;

public class Extra {
    public boolean isAdult(int age) {
        return age >= 18;
    }
}
