<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.statelens.StateLens</id>
  <name>StateLens</name>
  <summary>Test whether a language model tracks the world in a text</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      StateLens trains and probes sequence-to-sequence models on transcripts with entity states. It shows what a model
      believes about each entity, judges what it writes next, compares annotations, and plots whole studies.
    </p>
  </description>
  <launchable type="desktop-id">org.statelens.StateLens.desktop</launchable>
  <provides>
    <binary>statelens</binary>
    <binary>statelens-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
