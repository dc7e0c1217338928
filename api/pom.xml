<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>ringside</groupId>
    <artifactId>ringside</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>api</artifactId>
  <name>Ringside API</name>

  <dependencies>
    <dependency>
      <groupId>ringside</groupId>
      <artifactId>engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>ringside</groupId>
      <artifactId>dsl</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>ringside</groupId>
      <artifactId>reports</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../experiments</directory>
        <targetPath>experiments</targetPath>
        <includes>
          <include>**/*.groovy</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
