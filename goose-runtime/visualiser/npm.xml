<?xml version="1.0" encoding="UTF-8"?>
<!-- Runs the installed npm for Maven: only if there is one, and only for what is out of date. -->
<project xmlns:if="ant:if" xmlns:unless="ant:unless">
  <property environment="env"/>
  <condition property="npm" value="npm.cmd" else="npm">
    <os family="windows"/>
  </condition>
  <available property="on.path" file="${npm}" type="file" filepath="${env.PATH}:${env.Path}"/>
  <exec if:set="on.path" executable="node" outputproperty="node.version">
    <arg value="--version"/>
  </exec>
  <condition property="has.npm">
    <matches string="${node.version}" pattern="^v(20\.(19|[2-9]\d)|22\.(1[3-9]|[2-9]\d)|2[4-9]|[3-9]\d)\."/>
  </condition>
  <property name="needed" value="npm and Node.js 20.19+, 22.13+ or 24+ on the PATH"/>

  <macrodef name="npm">
    <attribute name="command"/>
    <sequential>
      <exec executable="${npm}" failonerror="true">
        <arg line="--loglevel=error @{command}"/>
      </exec>
    </sequential>
  </macrodef>

  <target name="find-npm" unless="has.npm">
    <fail if:set="env.CI" message="The visualiser needs ${needed}."/>
    <echo message="goose view is built without its page, which needs ${needed}."/>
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
