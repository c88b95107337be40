package com.acme.data

data class Person(val name: String, val age: Int)

fun adults(people: List<Person>): Int =
    people.count { it.age >= 18 }

fun shout(person: Person): String = person.name.uppercase()
