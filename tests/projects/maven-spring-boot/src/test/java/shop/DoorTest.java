package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.when;

import lombok.val;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@SpringBootTest
class DoorTest {
    @Autowired Door door;
    @MockitoBean Customers customers;

    @Test
    void admitsOnlyAdults() {
        val adult = new Customer(30);
        when(customers.find("adult")).thenReturn(adult);
        when(customers.find("child")).thenReturn(new Customer(3));
        assertThat(door.admits("adult")).isTrue();
        assertThat(door.admits("child")).isFalse();
    }
}
