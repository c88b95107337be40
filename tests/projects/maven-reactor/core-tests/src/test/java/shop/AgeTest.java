package shop;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class AgeTest {
    @Test
    void tellsAdultsFromChildren() {
        assertTrue(new Age().isAdult(Ages.grownUp()));
        assertFalse(new Age().isAdult(3));
    }
}
