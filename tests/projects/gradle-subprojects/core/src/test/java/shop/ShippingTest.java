package shop;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ShippingTest {
    @Test
    void isFreeForLargeOrdersOnly() {
        assertTrue(Shipping.isFree(80));
        assertFalse(Shipping.isFree(20));
    }

    @Test
    @Tag("manual")
    void isFreeAtTheLimit() {
        assertTrue(Shipping.isFree(50));
    }
}
