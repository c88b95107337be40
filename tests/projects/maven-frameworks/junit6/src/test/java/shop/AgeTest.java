package shop;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

public class AgeTest {
    private static Age age;

    @BeforeAll
    public static void create() {
        age = new Age();
    }

    @Test
    public void thirtyIsAdult() {
        assertTrue(age.isAdult(30));
    }

    @Test
    public void threeIsNot() {
        assertFalse(age.isAdult(3));
    }
}
