#include "worlds/alchemy/language/rules.h"

namespace statelens::alchemy {

std::string_view instructionRules() {
    return R"(
-- Amounts
Count     = one | # ;
Definite  = (the | that | this | those | these) [same] ;
Unit      = [full | entire] unit [unit] ;
Units     = Count {units} [more | additional | other | remaining] Unit [more] [worth] | Count {units} of [Definite] [remaining] unit
          | (a [single | additional] | an additional | another [single] | single | lone | one single) {oneUnit} Unit
          | (another | an additional) Count {units} Unit | both {units} [of] [the] unit ;
Fraction  = [a] Count {units} / (# | #th) {over} ['s] | # {units} (% | percent) {percent}
          | (Count {units} | (a | another) {oneUnit}) (#th {over} | quarter {quarters} | half {halves})
          | [the] {oneUnit} (half {halves} | quarter {quarters}) ;
Share     = Fraction [more] [unit | amount | of the amount] ;
Kept      = (Units | Count {units} | Fraction) {kept} ;
Portion   = (all | everything) (but | except [for]) Kept
          | [Definite] (remaining | last | other) Share {all}
          | [only | just | exactly | about] [Definite] [remaining | last | top | other | only] (Share | Units)
          | [all [of]] [the] (rest | entirety | remains) {all}
          | all [of] [Definite] [remaining] (Units | unit {all} | # {units})
          | [Definite] (last | top | other | only) {oneUnit} unit | the #th {oneUnit} unit
          | ([Definite] remaining | Definite) unit {all} {unitNoun}
          | [the | that] same amount {asBefore} | the (entire | full) amount {all}
          | [only | just] ((Count | both) {units} [more] | another ({oneUnit} | Count {units}) | (those | these) # {units}) {bare}
          | (some [more] {oneUnit} {some} | (a (little | smallest | tiny) [bit | amount] | a bit) {oneUnit}) | unit {oneUnit} | most {most}
          | [the] (all | everything) {all} ;

-- Positions
Side      = (left {left} | right {right}) [hand] ;
Edge      = [very | far] (leftmost {left} | rightmost {right}) | [very] (far | farthest | most) Side [most] | very Side [most] | Side most ;
End       = [the | your] (Edge | Side) [side | end | edge] ;
Rank      = #th {rank} [[to | from] [the] last {right} | [from | to] [the] (Edge | Side) | from the end {right} | most]
          | (next [to] [the] last | penultimate | last but one) {secondRank} {right}
          | [very] last {right} [most | #th {rank}] | very #th {rank} | end {right} | middle [most] {middle} [left | right] | Edge
          | Side [side] {vague} | (farthest | far) {right} {vague} | nearest {left} {vague} ;
Counted   = [the] #th {rank} [most | farthest | one | beaker] | Count {rank} [beaker | over] ;
Place     = [the] #th {rank} [most | farthest] ((to | on) End | (from | to) [the] (last | end) {right} | in [the] (row | unit))
          | Counted [in | over | from the end] [start] from End
          | (on | at | in | from | to | of) [the | your] Edge [side | end | edge]
          | (on | at | in | from | toward) [the | your] Side ((side | hand side) {vague} | end | edge | {vague})
          | [the] (farthest [most] | most | nearest | all the way | far) [to | on] End | [the] Edge
          | [the] farthest from [the] (left {right} | right {left})
          | in [the] #th {rank} (add | position | spot | slot) | (in | at) (add | position | spot | slot) Count {number}
          | [directly | right] (in | at | toward) [the] (middle {middle} | end {right}) | in the (row | unit) ;

-- Noun phrases
Colour    = [dark | light | pure | only] (#colour | #brown) {colour} ;
Colours   = Colour [[[and] Colour] (and | / | &) [the] Colour [(and | /) Colour] | Colour [Colour]] [color] ;
Stuff     = [mixed {mixture}] chemical [(mixture | mix | mixed) {mixture} | chemical | color] | (mixture | mix) {mixture} [chemical]
          | color [chemical] ;
Substance = [both [the]] Colours [Stuff] [and [the] Colours Stuff] [only] | (mixture | mix) {mixture} of Colours [Stuff] | Stuff ;
Vessel    = (beaker | one) {vessel} ;
Article   = the | your | (any | a | an) {indefinite} | (that | this | those | these | its | their) {recent} ;
Quality   = (same | previous | resulting | new | (newly | just) (mixed | make | added | pour) | added | aforementioned) {recent}
          | other {other} | (remaining | now) {remaining} | entire | only | [completely] full {full} | half full {halfFull}
          | mixed {mixture} | original | (single | lone) [unit] {single} | pure | top
          | largest {largest} | (smallest | (less | least) full) {smallest} | most amount of {largest}
          | least amount of {smallest} | (next | adjacent) {beside} ;
Modifiers = [Article] [Quality [Quality]] [Rank [[of the] Quality]] ;
Which     = (that | which) [is | 's] ;
Volume    = [a | the | only] (Count {volume} | single {single}) | (a | only) {single} ;
Quantity  = Volume unit [remaining | left] | Count {volume} [remaining | left]
          | [the] (most {largest} | (largest | more) {largest} | (least | less | smallest) {smallest}) [amount] [[of] Substance] ;
Contents  = [only | just]
            ( {aside} (Units | Fraction) [of] Substance and (Units | Fraction) [of] Substance {endAside} {mixture}
            | [the | a | that] [(Count {volume} | single {single}) [unit] [of] [the] | unit of | {aside} Share {endAside} [of]]
              [Quality] [Rank] Substance [unit | one]
            | Quantity | (it | the same [chemical | color] | both) {ofThatColour} ) [in it | inside [it]] [already] ;
Having    = [Which] [also | now | still | already] containing Contents | with Quantity [in it] ;
Holding   = (with | of | filled [to the top {full}] with | half filled with | full of) Contents | Having ;
Pronoun   = (it | that | this) {pronoun} | (them | these | those | they) {recent} [both | all] | there {pronoun}
          | the result {pronoun} ;
Simple    = beaker [number | no] Count {number} | Modifiers (Substance [Vessel] | Vessel [Holding]) | [the] Rank | Pronoun ;
Step      = [the] (previous | last) step {recent} | step Count {step} [and Count] | [the] #th {step} step ;
Handled   = add | added | pour | mixed | used | turn | drain | dump | empty | modified | make | throw | reduce | take | worked ;
History   = [Which] (you | we) [ve | containing] [just | previous] Handled {recent} [together | out] [{aside} (Simple | Units) {endAside}]
            [(from | [out] of) {formerSource} | (into | to | in [with] | with) [{aside} Simple {endAside}]] [(in | from) Step | before | previous]
          | ((that | which) is [just] Handled | (just | previous) Handled | added | used | modified | mixed) {recent}
            [(from | [out] of) {formerSource} | (into | to) [{aside} Simple {endAside}]] [(in | from) Step]
          | (from | in) Step | (from | as) (before | previous) {recent} | (you | we) started with {firstStep}
          | (Which (remains | left) | remaining | left [over]) {remaining} ;
Anchor    = {anchor} {part} [where] Simple [History | is] {endAnchor} ;
Toward    = (left {leftOf} | right {rightOf}) [side] ;
Beside    = [directly | just] (to | on) its [directly] Toward
          | [directly | just] [(to | on | from) the] [directly] Toward of Anchor
          | [directly | just] to (the | your) [directly] Toward
          | [directly | right] (next to | beside | adjacent to | near | nearest [to] | on [the] other side of) {beside} Anchor
          | between {beside} {anchor} {part} [the] Colour [chemical] [Vessel] {endAnchor} and {aside} Simple {endAside}
          | [directly | just] (before {leftOf} | after {rightOf}) Anchor ;
Location  = [Which] [located | sitting] (Beside | Place) ;
Holder    = (beaker [number | no] | number) Count {number} {vessel}
          | [Article] Count {volume} unit [Colours [chemical]] Vessel
          | [the | an | any] [completely] empty {vacant} [Rank] Vessel
          | one {vessel} {oneAlone} | Modifiers [Substance [containing | 's]] Vessel ;
Head      = [the] full chemical | Modifiers (Substance | Colours [chemical] unit)
          | [the] (same {recent} | other {other} | (remaining | rest) {remaining}) ;
Level     = [Which] [now] ([filled] Count {volume} unit high | half filled {halfFull} [with Substance] | full {full}) ;
Noun      = {part} ( [the] one {vessel} {indefinite} {oneAlone} | Holder [Location] [(Holding | Level) [Location]] [History] | Head [Location] [Having] [History]
                   | [Article] [Quality] Rank [Location] [Holding [Location]] [History] | (Holder | Head) History Location
                   | Pronoun | its neighbor {beside} | what [is | 's] [(left | remains | remaining) {remaining}] ) ;
Inside    = [Which] [present | containing | left | remaining | sitting | located | found | now | directly] (in [with] | inside [of]  | within)
          | from | of | out of | out from ;
Owned     = {part} ['s] [Quality] Substance ;
Owner     = {part} ((beaker [number | no]) Count {number} | Modifiers [Substance] beaker {vessel}) ;
Phrase    = Noun [Inside Noun [Inside Noun]] | Owner Owned [Location] | Noun Inside Owner Owned ;

-- What is moved
Tally     = [Definite] [remaining | only] ((Count | both) {units} | (a [single] | another | single | lone) {oneUnit}) [more] ;
Tint      = {part} [the] [remaining] Colour [color] [chemical] ;
Layer     = ((Portion [of] | [all [of]]) Tint [unit]) {layer} ;
Plus      = and | along with | as well as | plus | together with ;
Layers    = (Portion [of] Tint {layer} Plus Layer | Layer Plus Portion [of] Tint {layer}
            | Units each of {part} [the] Colours [chemical] {layer}) ;
-- Alone, "one" is an amount, as "two" is. It stands for a beaker only where other words describe that: "the red one".
Object    = Layers [Inside Phrase] | Portion (of | Inside) Phrase
          | Tally {part} (Colours [chemical] [unit] | chemical [unit]) [Location] [Inside Phrase]
          | [only | just] one {units} {bare} | Phrase [all] | Portion Phrase | Portion [remaining | History] ;
Out       = [back | all] (out | away | off) | down the (drain | sink) | (in | into) the (sink | drain | trash) ;
Outward   = Out [of] Object [Out [(of | from) Phrase]] | Out from Phrase Object [Out] | Object Out [(of | from) Phrase] ;
Target    = {target} (Count {number} {bareTarget} | Phrase | Portion of Phrase) {source} ;
Into      = [back | over] (into | in to | in with | on top of | on to) Target ;
Left      = Kept [of {part} Substance] [left | remaining | remains | behind] [{aside} Inside Phrase {endAside}] ;
Extent    = by (Fraction | Units | Count {units}) | down (Units | Count {units} | by Units) | about Units
          | [down] to (Left | the #th {units} {kept} unit) | leave [only | just] Left
          | (until | so [that]) (it | there) (is | 's | containing) [only | up to | at | down to] (Left [high] | empty {all})
          | until [only] Left | (completely | all the way | the rest of the way) [out] ;
Layering  = Simple [is | going | goes] ((on | at) [the] (top | bottom) | [in] (#th | last)) ;
Remark    = {aside} ( [and] [just] leave [behind] [only | just] Object [behind | empty] | empty it
                    | (take | bring | bringing) it (from Portion | down) to Portion
                    | (with | so [that] | add) Layering [and Layering] | (make | leave) (Simple | them) (match | empty)
                    | (which | that) make [it] Object | (so [that] | until) ([both] Simple | they) (is | containing) (match | the same [amount | unit])
                    ) {endAside} ;

-- Mixing
Brown     = [a | an | the | Units of] [dark | new | uniform | single | reddish] #brown [in] [color] [Stuff | result] ;
Outcome   = Brown | [a | an | the] [dark | new | uniform | single | reddish] (#colour {result} [in] [color] [Stuff] | color) ;
Becomes   = (turn [to | into | [in] color to] | make | form | get | give | is [now] | go | goes | result in [the formation of]) Outcome ;
Auxiliary = (will | should | then | now | containing | is | also | all) [then | now | containing | also | is] [also | is] ;
Mixing    = (mix | combine | mixed) [together | up] ;
Purpose   = (to | and | which) [also | will | then] Becomes | (into | to | for) Brown | (make | form | turn) [it | them] Outcome
          | (to | and) (make | turn | watch) (it | them | the Stuff) (Becomes | Outcome)
          | (until | so [that] | and) (it | they | them | you | [the] Stuff [color]) [Auxiliary | 's] (Becomes | Mixing [and Becomes] | Outcome)
          | until (mixed | Outcome [is (make | achieved)]) ;
Several   = [Article] (# | both) [of the] [remaining | mixed | different] [unit of] [Colours] [Stuff | unit] [Inside Phrase] ;
Mixed     = (both [of] | all [of]) Phrase | Several | Layers [Inside Phrase] | Phrase [and Phrase] ;
Manner    = [up | [all] together] [well | thoroughly | completely | as well] [together] ;
Waiting   = do nothing [and | as] [watch [as]] | watch [as] | let | allow | wait (for | until) | after [the | some] (reaction | mix | time) ;
Change    = Mixed [to | as it | that] [Auxiliary] (Becomes | turn (its | their) color [(to | into) Outcome] | Mixing Manner [Purpose]) [Inside Phrase]
            [now | (when | after | once) (mix | mixed) | and do nothing] ;
Mix       = {mix} ( [thoroughly] (mix | combine) Manner [Mixed] Manner [Inside Phrase] Manner [Purpose] [Inside Phrase]
                  | [Waiting | (by | after) mix Mixed] Change
                  | [which | this | that] (make | turn) Mixed [turn | into | to] Outcome | turn Outcome | watch Mixed turn
                  | watch [for] the (color turn | reaction) [Inside Phrase]
                  | make Brown [Inside Phrase] [by mix Mixed Manner] | (which | this | that) [will] Becomes [Inside Phrase]
                  | (you | we) [now | will] (containing | get) Brown [Inside Phrase] ) ;

-- Clauses
Carry     = add | pour ;
Emptier   = dump | empty | drain | throw ;
Mover     = Carry | Emptier | combine | mix ;
Again     = (it | them | that | this | its chemical | the chemical | those) [all] ;
Discard   = drain | dump | empty | (drain | empty | pour out | take out | throw out) and (drain | dump | throw (out | away)) ;
PlainPour = {pour} (Carry Object [also] Into | Emptier [out] Object [out | also] [back | over] (into | in to | in with) Target | (pour | empty) out Object Into
                   | (dump | empty) Object Into) ;
Drain     = {drain} [completely]
            ( Discard (Outward | Object) [Extent] [and drain [Again]]
            | (throw | pour | take) [Out] Phrase Extent | (Discard | throw | pour) [Out] Phrase (but | except [for]) Kept | (throw | pour | take | let) Outward [Extent]
            | (throw | pour | take) Portion [of Noun] (from | out of) Phrase | throw Object [Extent]
            | (get rid of | dispose [of]) Object | reduce (Phrase Extent | Object)
            | leave [only] Kept [left] [of Noun | {part} Colours [chemical] unit] [left] Inside Phrase
            | (leave | containing) Kept [of] Phrase and (Discard [Out] | (throw | pour) Out) [the] (rest | remains | remaining) [Inside Phrase]
            | (take | go [back] to) Object and (Discard [Again] [Out] | (throw | pour) (Again Out | Out [Again]) | (throw | pour) Portion Out [(of | from) it])
            | Object [should | will] [also | then] is (drain [Out] | dump [Out] | empty [Out] | (throw | pour) Out) ) ;
Pour      = {combine} (combine | mix) Object [together] with Target [together] [Purpose]
          | {pour} ( (combine | mix) Object Into | Carry Object out Into | Carry Object [back | over] (to | in) Target
                   | (take [out] | drain | pour out | go to) Object and (Mover | combine) [Again] (Into | (to | in | with) Target)
                   | take Object and add Again | (take | go to) Phrase and Mover Object Into
                   | add [in] Object [back] | pour in Object | pour Object (in | on top)
                   | Carry Object (with | on | over) Target
                   | (into | to) Target Carry Object | Carry (into | to) Target Object | fill [Target] with Object
                   | Object [should | will] [also | then] (is (Mover | added) | goes) (Into | (to | in) Target) )
          ;
-- "Drain the red in the first beaker" and "drain the second to last beaker" pour nothing, so these come last.
LoosePour = {pour} (Emptier | combine | mix) [out] Object to Target ;
Redo      = (do | repeat) (the same | same | it | that | this | so | likewise | [the] (previous | last)) [thing | step] [again | as well | once more]
          | repeat (step Count {repeatedStep} | the #th {repeatedStep} step)
          | (repeat [the] [step] | [the] same [thing | goes | as well] | likewise | ditto | follow suit) [again] | [do] again | once more ;
Repeat    = Redo [[but] (for | with | to | on | in | from | use) Object [(but | except) [only | with | make it] Portion] | Extent]
            [[but] [pour it] Into] [once more | one more time] | same Phrase
          | Redo (for | with | from) Object to Target ;
Action    = PlainPour | Mix | Drain | Pour | Repeat | LoosePour ;

-- Sentences
Opener    = then | next | now | finally | lastly | #th | last [of all] | also | again | and | please | so | likewise | similarly
          | after [do] (that | this) | at this point | in the same way | this time | just | only | farthest
          | for [the | your] (next | last | #th) [step] | (in | as) (the | a) (next | last | #th) step
          | [the | your] (next | last | #th) step [is to] | step Count | let 's | let us | once again
          | (start | follow that | repeat | start up) [by | with | to] | go (ahead | back) and | go on to | to start
          | (you | we) [should | can | will | (need | want | containing) to]
          | (assuming | assume) [that] [the] beaker is labeled # [to | through] # [start] from [the] left to [the] right ;
Openers   = Opener [Opener [Opener]] ;
Closer    = too | as well | also | again | now | next | please | completely | thoroughly | Remark ;
Setting   = (from | in | for | with | [go] back to) Phrase | (go [back] to | add to | take | start with) Phrase and ;
Fragment  = Portion [Inside Noun] (from | out of) Phrase | {pour} Object into Target ;
Clause    = {clause} ( Action | Openers Action | [Openers] Setting [also] (PlainPour | Drain | Mix) | Openers Fragment
                     | (then | and [then | now] | also | now | next | finally | as well as) [for | from] Object
                     | Portion [Inside Noun] from Phrase ) [Closer] ;
Sentence  = Clause | Clause (and | then) Clause ;
)";
}

} // namespace statelens::alchemy
