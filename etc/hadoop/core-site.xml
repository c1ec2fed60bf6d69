<?xml version="1.0" encoding="UTF-8"?>
<!-- Sengi needs no settings. docs/configuration.md lists those that it honours. -->
<configuration>
</configuration>
