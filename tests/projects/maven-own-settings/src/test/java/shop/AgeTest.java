package shop;

import static org.junit.jupiter.api.Assertions.fail;

import org.junit.jupiter.api.Test;

class AgeTest {
    @Test
    void isLeftOut() {
        fail("The build does not run this class.");
    }
}
