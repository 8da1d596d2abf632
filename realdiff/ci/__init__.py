"""What a CI job knows about its pull request, and how to speak to that job."""
