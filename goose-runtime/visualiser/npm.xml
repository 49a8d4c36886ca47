<?xml version="1.0" encoding="UTF-8"?>
<!-- Runs the installed npm for Maven: only if there is one, and only for what is out of date. -->
<project xmlns:if="ant:if" xmlns:unless="ant:unless">
  <property environment="env"/>
  <condition property="npm" value="npm.cmd" else="npm">
    <os family="windows"/>
  </condition>
  <available property="has.npm" file="${npm}" type="file">
    <filepath path="${env.PATH}:${env.Path}"/>
  </available>

  <macrodef name="npm">
    <attribute name="command"/>
    <sequential>
      <exec executable="${npm}" failonerror="true">
        <arg line="--loglevel=error @{command}"/>
      </exec>
    </sequential>
  </macrodef>

  <target name="find-npm" unless="has.npm">
    <fail if:set="env.CI" message="The visualiser needs npm, and there is none on the PATH."/>
    <echo message="There is no npm on the PATH, so goose view is built without its page."/>
  </target>

  <target name="packages" depends="find-npm" if="has.npm">
    <uptodate property="installed" srcfile="package-lock.json" targetfile="node_modules/.package-lock.json"/>
    <npm unless:set="installed" command="ci"/>
  </target>

  <target name="page" depends="packages" if="has.npm">
    <uptodate property="built" targetfile="target/page/index.html">
      <srcfiles dir="." includes="src/** index.html *.json vite.config.ts"/>
    </uptodate>
    <npm unless:set="built" command="run build"/>
  </target>

  <target name="check" if="has.npm">
    <npm if:set="env.CI" command="run check"/>
    <npm command="test"/>
  </target>
</project>
