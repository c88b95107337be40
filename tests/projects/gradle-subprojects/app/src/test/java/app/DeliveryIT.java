package app;

import static org.junit.jupiter.api.Assertions.fail;

import org.junit.jupiter.api.Test;

class DeliveryIT {
    @Test
    void isLeftOutByTheBuild() {
        fail("This test must never run.");
    }
}
