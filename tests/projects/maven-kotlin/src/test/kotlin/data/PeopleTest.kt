package com.acme.data

import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Test

class PeopleTest {
    @Test
    fun `counts the adults`() {
        assertEquals(1, adults(listOf(Person("a", 30), Person("b", 3), Person("c", 4))))
    }

    @Test
    fun shouts() {
        assertEquals("A", shout(Person("a", 30)))
    }
}
