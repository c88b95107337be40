package calculator;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CalculatorTest {

    private final Calculator calculator = new Calculator();

    @Test
    void adds() {
        calculator.add(2, 3);
    }

    @Test
    void subtracts() {
        assertEquals(2, calculator.subtract(5, 3));
    }
}
