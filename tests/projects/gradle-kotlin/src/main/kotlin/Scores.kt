package com.example.scores

fun passes(score: Int): Boolean = score >= 60

fun shout(name: String): String = name.uppercase()

fun doubled(scores: List<Int>): List<Int> = scores.map { it * 2 }
