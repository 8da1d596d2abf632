"""Java, built by Maven or Gradle."""
