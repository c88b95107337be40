package com.example.scores

import kotlin.test.Test
import kotlin.test.assertEquals

class ScoresTest {
    @Test
    fun `only a high score passes`() {
        assertEquals(listOf(true, false), listOf(passes(90), passes(10)))
    }

    @Test
    fun `shouts a name`() {
        assertEquals("ADA", shout("Ada"))
    }

    @Test
    fun `doubles each score`() {
        assertEquals(listOf(6), doubled(listOf(3)))
    }
}
