package shop;

import static org.testng.Assert.assertFalse;
import static org.testng.Assert.assertTrue;

import org.testng.annotations.BeforeClass;
import org.testng.annotations.Test;

public class AgeTest {
    private static Age age;

    @BeforeClass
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
