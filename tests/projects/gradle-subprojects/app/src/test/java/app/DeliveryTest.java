package app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.io.File;
import org.junit.jupiter.api.Test;
import shop.Shipping;

class DeliveryTest {
    @Test
    void takesOneDayMoreThanTheDistance() {
        assertEquals("EUR", System.getProperty("shop.currency"));
        assertEquals("true", System.getProperty("shop.open"));
        assertEquals("north", System.getenv("SHOP_REGION"));
        assertEquals("app", new File("").getAbsoluteFile().getName());
        assertNotNull(Shipping.class.getResource("/carrier.txt"));
        assertEquals(4, Shipping.days(3));
    }
}
