package tax;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class TaxTest {
    @Test
    public void addsTheTax() {
        assertEquals(System.getProperty("jdk"), System.getProperty("java.specification.version"));
        assertEquals(120, Tax.gross(100));
    }
}
