package tax;

public class Tax {
    public static int gross(int net) {
        return net + 20;
    }

    public static int rounded(int cents) {
        return cents / 100;
    }
}
