<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// Two lights guard a crossing. Each raises a request, and turns green once the other has none.
// They are never green together, but if both ask at once, each waits for the other for ever.
int[0,1] request_1, request_2;</declaration>
	<template>
		<name>TrafficLight</name>
		<parameter>int[0,1] &amp;mine, int[0,1] &amp;other</parameter>
		<declaration>clock x;  // the time in the present colour</declaration>
		<location id="id0" x="0" y="0" color="#ff0000">
			<name x="-34" y="-42">Red_idle</name>
		</location>
		<location id="id1" x="306" y="0" color="#ff0000">
			<name x="263" y="-42">Red_requested</name>
		</location>
		<location id="id2" x="306" y="170" color="#00ff00">
			<name x="289" y="191">Green</name>
			<label kind="invariant" x="289" y="208">x &lt;= 30</label>
		</location>
		<location id="id3" x="0" y="170" color="#ffff00">
			<name x="-21" y="191">Yellow</name>
			<label kind="invariant" x="-21" y="208">x &lt;= 3</label>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="assignment" x="76" y="-25">mine = 1</label>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="guard" x="318" y="59">other == 0</label>
			<label kind="assignment" x="318" y="76">x = 0</label>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id3"/>
			<label kind="guard" x="127" y="178">x &gt;= 10</label>
			<label kind="assignment" x="127" y="195">x = 0</label>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id0"/>
			<label kind="guard" x="-76" y="68">x &gt;= 3</label>
			<label kind="assignment" x="-76" y="85">mine = 0</label>
		</transition>
	</template>
	<system>TL1 = TrafficLight(request_1, request_2);
TL2 = TrafficLight(request_2, request_1);
system TL1, TL2;</system>
	<queries>
		<query>
			<formula>A[] not (TL1.Green and TL2.Green)</formula>
			<comment>The two lights are never green together.</comment>
		</query>
		<query>
			<formula>A[] not deadlock</formula>
			<comment>The crossing never locks up. This fails.</comment>
		</query>
	</queries>
</nta>
