<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE nta PUBLIC '-//Uppaal Team//DTD Flat System 1.1//EN' 'http://www.it.uu.se/research/group/darts/uppaal/flat-1_2.dtd'>
<nta>
	<declaration>// Fischer's protocol: mutual exclusion from one shared variable and a clock for each process.
// Try --set N=8 for more processes, or --set WAIT=1 to see it fail.
const int N = 4;
const int WRITE = 2;  // writing the lock takes at most this long
const int WAIT = 2;   // a process waits longer than this before it reads the lock again

typedef int[1,N] id_t;
int[0,N] lock;</declaration>
	<template>
		<name>P</name>
		<parameter>const id_t id</parameter>
		<declaration>clock x;</declaration>
		<location id="id0" x="0" y="0">
			<name x="-17" y="-42">Idle</name>
		</location>
		<location id="id1" x="272" y="0">
			<name x="246" y="-59">Request</name>
			<label kind="invariant" x="246" y="-42">x &lt;= WRITE</label>
		</location>
		<location id="id2" x="272" y="204">
			<name x="259" y="225">Wait</name>
		</location>
		<location id="id3" x="0" y="204">
			<name x="-25" y="225">Critical</name>
		</location>
		<init ref="id0"/>
		<transition>
			<source ref="id0"/>
			<target ref="id1"/>
			<label kind="guard" x="102" y="-42">lock == 0</label>
			<label kind="assignment" x="102" y="-25">x = 0</label>
		</transition>
		<transition>
			<source ref="id1"/>
			<target ref="id2"/>
			<label kind="assignment" x="153" y="76">lock = id, x = 0</label>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id1"/>
			<label kind="guard" x="365" y="85">lock == 0</label>
			<label kind="assignment" x="365" y="102">x = 0</label>
			<nail x="357" y="170"/>
			<nail x="357" y="34"/>
		</transition>
		<transition>
			<source ref="id2"/>
			<target ref="id3"/>
			<label kind="guard" x="55" y="178">x &gt; WAIT &amp;&amp; lock == id</label>
		</transition>
		<transition>
			<source ref="id3"/>
			<target ref="id0"/>
			<label kind="assignment" x="-68" y="93">lock = 0</label>
		</transition>
	</template>
	<system>system P;</system>
	<queries>
		<query>
			<formula>A[] forall (i : id_t) forall (j : id_t) P(i).Critical &amp;&amp; P(j).Critical imply i == j</formula>
			<comment>At most one process is in its critical section.</comment>
		</query>
		<query>
			<formula>A[] not deadlock</formula>
			<comment>Some process can always go on.</comment>
		</query>
		<query>
			<formula>P(1).Request --&gt; P(1).Wait</formula>
			<comment>A process that has found the lock free writes to it.</comment>
		</query>
	</queries>
</nta>
