<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// Clocks, variables and channels that all processes share.
</declaration>
	<template>
		<name>Template</name>
		<declaration></declaration>
		<location id="id0" x="0" y="0">
		</location>
		<init ref="id0"/>
	</template>
	<system>Process = Template();
system Process;
</system>
	<queries>
	</queries>
</nta>
