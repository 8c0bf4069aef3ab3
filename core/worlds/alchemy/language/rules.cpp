#include "worlds/alchemy/language/rules.h"

namespace statelens::alchemy {

std::string_view instructionRules() {
    return R"(
-- Amounts
Count     = one | # ;
Units     = Count {units} [more | additional | other] [full | entire] unit [more] [worth]
          | (a [single | additional] | an additional | another [single] | single | lone | one single) {oneUnit} unit ;
Fraction  = Count {units} / (# | #th) {over} ['s] | # {units} (% | percent) {percent}
          | (Count {units} | (a | another) {oneUnit}) (#th {over} | quarter {quarters} | half {halves})
          | [the] {oneUnit} (half {halves} | quarter {quarters}) ;
Kept      = (Units | Count {units} | Fraction) {kept} ;
Portion   = (all | everything) (but | except [for]) Kept
          | [only | just | exactly | about] [the] [remaining | last | top | other] (Fraction [unit] | Units)
          | [all [of]] [the] (rest | entirety) {all}
          | all [of] [the] [remaining] (Units | unit {all})
          | the (last | top | #th | only | single | lone) {oneUnit} unit
          | [the] remaining unit {all} | the unit {all}
          | the same amount {asBefore} | the (entire | full) amount {all}
          | [only | just] (Count {units} [more] | another {oneUnit} [one])
          | (some [more] | a (little | bit)) {oneUnit} | unit {oneUnit}
          | (all | everything) {all} ;

-- Positions
Side      = (left {left} | right {right}) [hand] ;
Edge      = leftmost {left} | rightmost {right} | [very] (far | farthest | most) Side [most] | very Side | Side most ;
End       = [the | your] (Edge | Side) [side | end | edge] ;
Rank      = #th {rank} [[to | from] [the] last {right} | [from | to] [the] (Edge | Side) | from the end {right} | most]
          | (next to [the] last | penultimate | last but one) {secondRank} {right}
          | [very] last {right} | very #th {rank} | end {right} | middle [most] {middle} | Edge | Side {vague} ;
Place     = [the] #th {rank} [most] ((from | to | on) End | (from | to) [the] (last | end) {right} | in [the] (row | unit))
          | (on | at | in | from | to | of) [the | your] Edge [side | end | edge]
          | (on | at | in | from) [the | your] Side ((side | hand side) {vague} | end | edge | {vague})
          | [the] (farthest | most | nearest | all the way) [to | on] End | (farthest | most) Side | leftmost {left} | rightmost {right}
          | (in | at) the (middle {middle} | end {right}) | in the (row | unit) ;

-- Noun phrases
Colour    = [dark | light | pure | only] #colour {colour} ;
Colours   = Colour [[Colour] (and | / | &) [the] Colour [(and | /) Colour]] [color] ;
Stuff     = chemical [mixture {mixture} | mix {mixture} | chemical] | (mixture | mix) {mixture} [chemical] | color ;
Substance = Colours [Stuff] [and [the] Colours Stuff] | Stuff ;
Vessel    = (beaker | one) {vessel} ;
Article   = the | our | your | a | an | (that | this | those | these | its | their) {recent} ;
Quality   = (same | previous | resulting | new | newly mixed | added | aforementioned) {recent} | other {other}
          | remaining {remaining} | entire | only | now | full {full} | half full | mixed {mixture} | original
          | (single | lone) [unit] {single} | largest {largest} | smallest {smallest} | (next | adjacent) {beside} ;
Modifiers = [Article] [Quality [Quality]] [Rank [[of the] Quality]] ;
Which     = (that | which) [is | 's] ;
Holding   = (with | of | filled with | full of | [Which] [also | now | still] containing) [only | just]
            ( [the | a | that] [(Count {volume} | single {single}) [unit] [of] [the]] [Quality] [Rank] Substance
            | [a] (Count {volume} | single {single}) unit
            | [the] (most {largest} | largest {largest} | (least | less | smallest) {smallest}) [amount] [[of] Substance]
            ) [in it | inside [it]] ;
Pronoun   = (it | that | this) {pronoun} | (them | these | those | they) {recent} | there {pronoun} ;
Simple    = beaker [number | no] Count {number} | Modifiers (Substance [Vessel] | Vessel [Holding]) | [the] Rank | Pronoun ;
Step      = [the] (previous | last) step {recent} | step Count {step} [and Count] | [the] #th {step} step ;
History   = [Which] [you | we] [just | previous] (add | added | pour | mixed | used | turn | drain | dump | empty | modified)
            {recent} [from {formerSource} | into | to | in] [(in | from) Step]
          | (from | in) Step | from (before | previous) {recent} | (you | we) started with {firstStep}
          | (Which (remains | left) | remaining | left [over]) {remaining} ;
Anchor    = {anchor} {part} Simple [History] {endAnchor} ;
Toward    = left {leftOf} | right {rightOf} ;
Beside    = [directly | just] (to | on) its [directly] Toward
          | [directly | just] [(to | on | from) the] [directly] Toward of Anchor
          | [directly | just] to the [directly] Toward
          | [directly | right] (next to | beside | adjacent to) {beside} Anchor
          | [directly | just] (before {leftOf} | after {rightOf}) Anchor ;
Location  = [Which] [located | sitting] (Beside | Place) ;
Head      = (beaker [number | no] | number) Count {number} {vessel}
          | Modifiers (Substance [[containing] Vessel] | Vessel | Colours [chemical] unit)
          | [Article] [Quality] Rank | [the] (same {recent} | other {other} | remaining {remaining}) ;
Noun      = {part} ( Head [Location] [Holding [Location]] [History]
                   | Pronoun | its neighbor {beside} | what [is | 's] (left | remains | remaining) {remaining} ) ;
Inside    = [Which] [present | containing | left | remaining] (in | inside [of]) | from | form | of | out of | out from ;
Owned     = ['s] {part} [Quality] Substance ;
Phrase    = Noun [Inside Noun [Inside Noun]] | {part} Head Owned [Location] | Noun Inside {part} Head Owned ;

-- What is moved
Object    = Portion (of | Inside) Phrase
          | [the] (Count {units} | (a [single] | another | single | lone) {oneUnit}) [more] {part} (Colours [chemical] | chemical) unit [Location] [Inside Phrase]
          | Phrase [all] | Portion Phrase | Portion [remaining] ;
Out       = out | away | off | down the (drain | sink) | (in | into) the (sink | drain) ;
Outward   = Out [of] Object | Object Out [(of | from) Phrase] ;
Target    = {target} (Phrase | Portion of Phrase) {source} ;
Into      = [back | over] (into | in to | to | in with | on top of | on to | in | on | over) Target ;
Left      = Kept [of {part} Substance] [left | remaining | remains | behind] ;
Extent    = by (Fraction | Units | Count {units}) | down (Units | Count {units} | by Units)
          | [down] to (Left | the #th {units} {kept} unit) | leave [only | just] Left
          | (until | so [that]) (it | there) (is | 's | containing) [only | up to | at | down to] (Left [high] | empty {all})
          | until [only] Left | completely ;

-- Mixing
Outcome   = [a | an | the] [dark | new | uniform | single | reddish] (#colour {result} [in] [color] [Stuff] | color) ;
Becomes   = (turn [to | into | color to] | (make | form | get | give) | is [now]) Outcome | turn color ;
Auxiliary = (will | should | then | now | containing | is | also) [then | now | containing] ;
Mixing    = (mix | combine | mixed) [together | up] ;
Purpose   = (to | and | which) Becomes | into Outcome | (make | form) [it | them] Outcome
          | (to | and) (make | turn | watch) (it | them) (Becomes | Outcome)
          | (until | so [that] | and) (it | they | [the] Stuff [color]) [Auxiliary | 's] (Becomes | Mixing | Outcome)
          | until (mixed | Outcome [is (make | achieved)]) ;
Mixed     = (both [of] | all [of]) Phrase | [the | these | those | both] # [Colours | color] [Stuff] [Inside Phrase] | both
          | Phrase [and Phrase] ;
Manner    = [up | together] [well | thoroughly | completely] [together] ;
Mix       = {mix} ( [thoroughly] (mix | combine) [up | together] [Mixed] Manner [Inside Phrase] [Purpose]
                  | [watch [as] | let | allow | wait (for | until) | after [the] (reaction | mix)] Mixed [to] [Auxiliary]
                    (Becomes | Mixing [Purpose]) [Inside Phrase] [now]
                  | (make | turn) Mixed [turn | into | to] Outcome | turn Outcome | watch Mixed turn) ;

-- Clauses
Mover     = add | pour | dump | empty | drain | throw | combine | mix ;
Again     = (it | them | that | this | its chemical | the chemical) [all] ;
Drain     = {drain} [completely]
            ( (drain | dump | empty) (Outward | Object) [Extent]
            | (throw | pour | take) [Out] Phrase Extent | (throw | pour | take | let) Outward [Extent]
            | (throw | pour | take) Portion [of Noun] (from | form | out of) Phrase | throw [way] Object
            | (get rid of | dispose [of]) Object | reduce (Phrase Extent | Object)
            | leave [only] Kept [left] [of Noun] [left] Inside Phrase
            | (take | go [back] to) Object and ((drain | dump | empty) [Again] [Out] | (throw | pour) (Again Out | Out [Again]))
            | Object is (drain | dump [Out] | empty [Out] | (throw | pour) Out) ) ;
Pour      = {pour} ( Mover [out] Object [out] Into
                   | (take [out] | drain | pour out) Object and (Mover [Again] Into | add Again)
                   | add [in] Object | pour in Object | pour Object in
                   | (into | to) Target (add | pour) Object | fill Target with Object
                   | Object (is (pour | add | added) | goes) Into )
          | {combine} (combine | mix) Object [together] with Target [Purpose] ;
Redo      = (do | repeat) (the same | same | it | that | this | so | likewise | [the] (previous | last)) [thing | step] [again | as well]
          | (repeat [the] [step] | [the] same [thing | goes] | likewise | ditto) [again] | again ;
Repeat    = Redo [(for | with | to | on | in | from) Object [but [only] Portion]] [once more | one more time] ;
Action    = Pour | Drain | Mix | Repeat ;

-- Sentences
Opener    = then | next | now | finally | lastly | #th | last | also | again | and | please | so | likewise | similarly
          | after (that | this) | at this point | in the same way | for the (next | last | #th) step | let 's | let us
          | (start | follow that) by | go ahead and | to start | you (should | can | will) | we
          | (assuming | assume) [that] [the] beaker is labeled # [to | throw] # [start] from [the] left to [the] right ;
Openers   = Opener [Opener [Opener]] ;
Closer    = too | as well | also | again | now | next | please | completely ;
Fragment  = Portion [Inside Noun] (from | form) Phrase ;
Clause    = {clause} ( Action | Openers Action | [Openers] from Phrase Action | [Openers] Fragment
                     | (then | and [then] | also | now | next | finally) Object ) [Closer] ;
Sentence  = Clause | Clause (and | then) Clause ;
)";
}

} // namespace statelens::alchemy
