"""The steps of project.yml that arrange this project's own folder. They are in no wheel."""
