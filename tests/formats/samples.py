"""One small network, as each tool writes it. Its numbers are illustrative.

Age and Load cause Wear. Their sizes differ and no two rows are alike, so any wrong order of axes shows.
"""

import numpy as np

WEAR = np.array([[[0.99, 0.01], [0.9, 0.1], [0.8, 0.2]], [[0.7, 0.3], [0.6, 0.4], [0.25, 0.75]]])

BIF = """// A pump
network pump { property author = nobody; }
variable Age { type discrete [ 2 ] { new, old }; property label = "Age of the pump"; }
variable Load { type discrete [ 3 ] { low, mid, high }; }
variable Wear { type discrete [ 2 ] { no, yes }; }
probability ( Age ) { table 0.6, 0.4; }
probability ( Load ) { table 0.2, 0.5, 0.3; }
probability ( Wear | Age, Load ) {
  (new, low) 0.99, 0.01;
  (old, low) 0.7, 0.3; /* the first parent changes fastest here */
  (new, mid) 0.9, 0.1;
  (old, mid) 0.6, 0.4;
  (new, high) 0.8, 0.2;
  (old, high) 0.25, 0.75;
}
"""

JAVABAYES = """network "pump" { }
variable "Age" { type discrete[2] { "new" "old" }; property "position = (1, 2)" ; }
variable "Load" { type discrete[3] { "low" "mid" "high" }; }
variable "Wear" { type discrete[2] { "no" "yes" }; }
probability ( "Age" ) { default 0.6 0.4; }
probability ( "Load" ) { table 2.0E-1 // low
  0.5 0.3 ; }
probability ( "Wear" "Age" "Load" ) { table 0.99 0.9 0.8 0.7 0.6 0.25 0.01 0.1 0.2 0.3 0.4 0.75 ; }
"""

XMLBIF = """<?xml version="1.0"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]>
<BIF VERSION="0.3"><NETWORK><NAME>pump</NAME>
<VARIABLE TYPE="nature"><NAME>Age</NAME><OUTCOME>new</OUTCOME><OUTCOME>old</OUTCOME>
  <PROPERTY>Age of the pump</PROPERTY></VARIABLE>
<VARIABLE><NAME>Load</NAME><OUTCOME>low</OUTCOME><OUTCOME>mid</OUTCOME><OUTCOME>high</OUTCOME></VARIABLE>
<VARIABLE><NAME>Wear</NAME><OUTCOME>no</OUTCOME><OUTCOME>yes</OUTCOME></VARIABLE>
<DEFINITION><FOR>Age</FOR><TABLE>0.6 0.4</TABLE></DEFINITION>
<DEFINITION><FOR>Load</FOR><TABLE>0.2 0.5 0.3</TABLE></DEFINITION>
<DEFINITION><FOR>Wear</FOR><GIVEN>Age</GIVEN><GIVEN>Load</GIVEN>
  <TABLE>0.99 0.01 0.9 0.1 0.8 0.2 0.7 0.3 0.6 0.4 0.25 0.75</TABLE></DEFINITION>
</NETWORK></BIF>
"""

OLD_XMLBIF = (
    XMLBIF.replace('<?xml version="1.0"?>', '<?XML VERSION="1.0"?>')
    .replace("DEFINITION", "PROBABILITY")
    .replace("OUTCOME", "VALUE")
    .replace("0.99 0.01 0.9 0.1 0.8 0.2 0.7 0.3 0.6 0.4 0.25", "0.99 0.9 0.8 0.7 0.6 0.25 0.01 0.1 0.2 0.3 0.4")
)

NET = """net { node_size = (80 40); HR_Desc = "100% \\"real\\"; {no}"; }
node Age { label = "Age of the pump"; states = ("new" "old  "); position = (1 2); }
discrete node Load { states = ("low" "mid" "high"); }
node Wear { states = ("no" "yes"); }
potential (Age) { data = ( 0.6 0.4 ); experience = ( 10 ); }
potential (Load |) { data = ( 0.2 0.5 0.3 ); }
potential (Wear | Age Load) {
  data = ((( 0.99 0.01 ) % Age=new Load=low "
           ( 0.9 0.1 ) ( 0.8 0.2 ))
          (( 0.7 0.3 ) ( 0.6 0.4 ) ( 0.25 0.75 )));
}
"""

XDSL = """<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="pump"><nodes>
<cpt id="Age"><state id="new"/><state id="old"/><probabilities>0.6 0.4</probabilities></cpt>
<cpt id="Load"><state id="low"/><state id="mid"/><state id="high"/><probabilities>0.2 0.5 0.3</probabilities></cpt>
<cpt id="Wear"><state id="no"/><state id="yes"/><parents>Age Load</parents>
  <probabilities>0.99 0.01 0.9 0.1 0.8 0.2 0.7 0.3 0.6 0.4 0.25 0.75</probabilities></cpt>
</nodes><extensions><genie version="1.0" name="pump">
<submodel id="inner"><node id="Age"><name>Age of the pump</name></node></submodel>
</genie></extensions></smile>
"""

DNE = """// ~->[DNET-1]->~
bnet pump {
comment = "Two lines; \\
    joined";
visual V1 { nodefont = font {shape= "Arial"; size= 9;}; NodeSet Node {BuiltIn = 1;}; };
define node Plain { kind = NATURE; discrete = TRUE; parents = (); };
node Age (Plain) { states = (new, old); probs = (0.6); title = "Age of \\
    the pump"; };
node Load (Plain) { states = (low, mid, high); probs = (0.2, 0.5, 0.3); belief = (1, 0, 0); };
node Wear (Plain) {
    states = (no, yes);
    parents = (Age, Load);
    probs = // no yes
        (((0.99, 0.01), (0.9, 0.1), (0.8, 0.2)),
         ((0.7, 0.3), (0.6, 0.4), (0.25, 0.75))); // old high ;
    };
node Title { kind = CONSTANT; title = "A pump"; };
};
"""

UAI = """BAYES
3
2 3 2
3
1 1
3 0 1 2 # not in the order of the variables
1 0

3 0.2 0.5 0.3
12 0.99 0.01 0.9 0.1 0.8 0.2
   0.7 0.3 0.6 0.4 0.25 0.75
2 0.6 0.4
"""

PUMPS = {
    "pump.bif": BIF,
    "javabayes.bif": JAVABAYES,
    "pump.xml": XMLBIF,
    "weka.bif": XMLBIF,
    "old.xml": OLD_XMLBIF,
    "pump.net": NET,
    "pump.xdsl": XDSL,
    "pump.dne": DNE,
    "pump.uai": UAI,
}

GATE_BIF = BIF.replace("{ no, yes };", "{ no, yes }; property observable = true; property cost = 2.5;").partition(
    "  (new, low)"
)[0] + (
    "property function max; (new, low) 0.99, 0.01; (old, low) 0.7, 0.3; (new, mid) 0.9, 0.1; (new, high) 0.8, 0.2; }"
)

DIAGNOSTIC_XDSL = """<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="pump"><nodes>
<cpt id="Seal" diagtype="target"><state id="ok" label="F1"/>
  <state id="worn" fault="true"/><state id="torn" fault="true"/>
  <probabilities>0.7 0.2 0.1</probabilities></cpt>
<noisymax id="Leak" diagtype="observation"><state id="heavy" label="Pouring"/><state id="light"/><state id="none"/>
  <parents>Seal</parents><strengths>2 1 0</strengths>
  <parameters>0.8 0.2 0 0.1 0.5 0.4 0 0 1 0 0.1 0.9</parameters></noisymax>
<deterministic id="Wet"><state id="yes"/><state id="no"/><parents>Leak</parents>
  <resultingstates>yes yes no</resultingstates></deterministic>
<decision id="Fix"><state id="wait"/><state id="replace"/><parents>Wet</parents></decision>
<utility id="Cost"><parents>Fix</parents><utilities>0 -10</utilities></utility>
<utility id="Harm"><parents>Seal Fix</parents><utilities>0 0 -1 0 -4 0</utilities></utility>
<mau id="Damage"><parents>Harm</parents><weights>10</weights></mau>
<mau id="Total"><parents>Cost Damage</parents><weights>1 2</weights></mau>
</nodes>
<observationcost><node id="Leak"><cost>3.5</cost></node></observationcost>
<extensions><genie version="1.0" name="pump">
<node id="Leak"><name>Leak, größer</name><question>How much leaks?</question></node>
</genie></extensions></smile>
"""

EXPRESSIONS_NET = """class pump { inputs = (); outputs = (Any);
node A { subtype = boolean; states = ("" ""); }
node in { subtype = boolean; states = ("false" "true"); }
node Mode { states = ("off" "on"); }
node Count { subtype = number; states = ("" "" ""); state_values = (0 1 2); }
node Band { subtype = interval; states = ("" ""); state_values = (0 2 4); }
node Any { subtype = boolean; states = ("false" "true"); }
node Noisy { subtype = boolean; states = ("false" "true"); }
node Mixed { states = ("off" "on"); }
decision Stop { states = ("no" "yes"); }
utility Loss { }
potential (A) { data = (3 1); }
potential (Count | A in) { model_nodes = (); model_data = (#A + if(in, 1, 0)); }
potential (Band | Count) { model_nodes = (); model_data = (Count ^ 2); }
potential (Any | A in) { model_nodes = (); model_data = (or (A, not(in))); data = (1 1 1 1 1 1 1 1); }
potential (Noisy | A) { model_nodes = (); model_data = (NoisyOR(A, 0.2, true, 0.9)); }
potential (Mixed | A Mode) { model_nodes = (Mode); model_data = ("off", if(A == true, Mode, Distribution(1, 3))); }
potential (Stop | Noisy) { data = (1 1 1 1); }
potential (Loss | Stop Count) { model_nodes = (); model_data = (if(Stop == "yes", -1, -3 * Count)); }
}
"""

DECISION_DNE = """bnet pump {
node Heat { kind = NATURE; discrete = FALSE; levels = (-INFINITY, 50, INFINITY); probs = (0.8, 0.2); evidence = #0; };
node Gear { kind = NATURE; discrete = TRUE; numstates = 2; statetitles = ("Low gear", "High gear"); };
node Alarm { kind = NATURE; discrete = TRUE; states = (off, on); parents = (Heat); functable = (off, #1); };
node Sum { kind = NATURE; discrete = FALSE; levels = (0, 5, 10); parents = (Heat); functable = (10, 4.9); };
node Noise { kind = NATURE; discrete = TRUE; levels = (1, 3); parents = (Heat); probs = (0.9, 0.1, *, @undef); };
node Stop { kind = DECISION; discrete = TRUE; states = (no, yes); parents = (Alarm); functable = (no, yes); };
node Loss { kind = UTILITY; discrete = FALSE; parents = (Heat, Stop); functable = ((0, -1), (-20, -1)); };
};
"""

ALL = PUMPS | {
    "gate.bif": GATE_BIF,
    "marks.xdsl": DIAGNOSTIC_XDSL,
    "models.net": EXPRESSIONS_NET,
    "stop.dne": DECISION_DNE,
}
