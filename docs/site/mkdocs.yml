# The manual as a searchable site. `make docs` builds it into build/site.
site_name: robostream_bt
docs_dir: ..
site_dir: ../../build/site
use_directory_urls: false  # so that its pages also open from a folder
strict: true
exclude_docs: |
  /generator/
  /site/

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # load nothing from the network
  features: [navigation.sections, navigation.footer, content.code.copy, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

nav:
  - Overview: README.md
  - Guides:
      - guides/first-run.md
      - guides/say-what-you-want.md
      - guides/compose-a-task.md
      - guides/inspect-and-debug.md
      - guides/your-own-objects-and-cameras.md
      - guides/a-real-arm.md
      - guides/a-work-cell.md
      - guides/plan-with-a-model.md
      - guides/other-simulators.md
      - guides/extend-it.md
  - About:
      - design.md
      - safety.md
      - results.md
      - What has run for real: integrations.md
  - Reference:
      - reference/commands.md
      - reference/settings.md
      - reference/goals.md
      - reference/relations.md
      - reference/skills.md
      - reference/nodes.md
      - reference/trees.md
      - reference/python.md
      - reference/scene-file.md
      - reference/cell-file.md
      - reference/robot-file.md
      - reference/signals.md
      - reference/cameras.md
      - reference/ros.md
      - reference/moveit.md
      - reference/models.md
      - reference/simulators.md
      - reference/run-directory.md
      - reference/inspector.md
