<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// A stairwell lamp. Anyone can switch it on, and it goes off by itself after 3 to 5 minutes.</declaration>
	<template>
		<name>Lamp</name>
		<declaration>clock x;  // the time since it was switched on</declaration>
		<location id="id0" x="0" y="0">
			<name x="-51" y="-8">Off</name>
		</location>
		<location id="id1" x="238" y="0">
			<name x="263" y="-17">On</name>
			<label kind="invariant" x="263" y="0">x &lt;= 5</label>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="assignment" x="102" y="-76">x = 0</label>
			<nail x="119" y="-51"/>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id0"/>
			<label kind="guard" x="98" y="59">x &gt;= 3</label>
			<nail x="119" y="51"/>
		</transition>
	</template>
	<system>system Lamp;</system>
	<queries>
		<query>
			<formula>E&lt;&gt; Lamp.On</formula>
			<comment>The lamp can be on.</comment>
		</query>
		<query>
			<formula>A[] Lamp.On imply Lamp.x &lt;= 5</formula>
			<comment>It is never on for more than 5 minutes.</comment>
		</query>
		<query>
			<formula>Lamp.On --&gt; Lamp.Off</formula>
			<comment>Whenever it is on, it goes off again.</comment>
		</query>
		<query>
			<formula>sup{Lamp.On}: Lamp.x</formula>
			<comment>How long can it stay on?</comment>
		</query>
	</queries>
</nta>
