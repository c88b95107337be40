package shop;

import static org.junit.jupiter.api.Assertions.fail;

import org.junit.jupiter.api.Test;

class RemoteCheck {
    @Test
    void isLeftOut() {
        fail("The build does not run this class.");
    }
}
