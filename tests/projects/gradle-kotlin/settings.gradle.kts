pluginManagement {
    repositories { mavenCentral() }
}

rootProject.name = "scores"
