"""The commands of a Java project whose settings name none."""

from realdiff.languages.detection.paths import Read


def commands(marker: str, files: set[str], read: Read) -> tuple[str | None, str]:
    if marker.rpartition("/")[2] == "pom.xml":
        return None, f"{'./mvnw' if 'mvnw' in files else 'mvn'} -B test"
    return None, f"{'./gradlew' if 'gradlew' in files else 'gradle'} test"
