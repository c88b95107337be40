package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AgeCheck {
    @Test
    void runsAsTheBuildSays() {
        assertEquals("yes", System.getProperty("from.property"));
        assertEquals("hello, world", System.getProperty("greeting"));
        assertEquals("Corner #1", System.getProperty("shop.name"));
        assertEquals("given", System.getProperty("from.arguments"));
        assertEquals("north", System.getenv("SHOP_REGION"));
        assertTrue(new File("java/shop").isDirectory());
        assertTrue(new Age().isAdult(30));
    }

    @Test
    @Tag("slow")
    void wouldCatchTheBoundary() {
        assertTrue(new Age().isAdult(18));
    }
}
