#pragma once

#include "worlds/alchemy/beakers.h"

#include <string>

namespace statelens::alchemy {

enum class Side : std::uint8_t { None, Left, Right, Middle };
enum class Neighbour : std::uint8_t { None, Left, Right, Either };
enum class Size : std::uint8_t { Any, Smallest, Largest };

/// One noun phrase, such as "the second red beaker from the left".
struct Description {
    std::vector<Colour> colours;
    std::optional<int> rank;   ///< "second", counted from `side`, or else from the left
    Side side = Side::None;    ///< "last" is the right
    std::optional<int> number; ///< "beaker 3"
    std::optional<int> volume; ///< "with two units"
    std::optional<int> step;   ///< "from step 2"
    Size size = Size::Any;
    Neighbour neighbour = Neighbour::None; ///< of the reference's anchor
    bool isVessel = false;                 ///< names a beaker, not what is in it
    bool isVague = false;                  ///< "on the left", which need not be the very end
    bool isMixture = false;
    bool isPronoun = false;
    bool isRecent = false; ///< "that", "the same"
    bool isOther = false;
    bool isRemaining = false;
    bool isOfThatColour = false; ///< "the first beaker of it"
    bool isFormerSource = false; ///< "you just poured from"
    bool isIndefinite = false;   ///< "a beaker", "any beaker"
};

/// Descriptions of one beaker: "the red chemical" in "the second beaker". Without any, it is the one last spoken of.
struct Reference {
    std::vector<Description> parts;
    /// What a neighbour is next to.
    std::vector<Description> anchor;
};

struct Amount {
    enum class Kind : std::uint8_t { Unstated, All, Units, Fraction, AllBut, AsBefore };
    Kind kind = Kind::Unstated;
    int count = 0; ///< units, or a fraction's numerator
    int denominator = 1;

    /// What else the words can mean. It decides whether a sentence is ambiguous, and never its verdict.
    enum class Doubt : std::uint8_t {
        None,
        MayBeOneUnit,    ///< "the remaining unit" and "one on the left", which are read as all
        MayBeMore,       ///< "some", which is read as one unit
        MayCountBeakers, ///< "one of the green beakers"
        MayNameBeaker    ///< the "two" of "pour two into three"
    };
    Doubt doubt = Doubt::None;
};

/// One of several colours to be taken out, as in "the green and one unit of the red".
struct Layer {
    Colour colour = Colour::Brown;
    Amount amount;
};

/// To combine is to mix if both references mean one beaker, and otherwise to pour.
enum class Verb : std::uint8_t { Drain, Pour, Mix, Combine, Repeat };

struct Clause {
    Verb verb = Verb::Repeat;
    Amount amount;
    std::vector<Layer> layers; ///< in place of the amount
    Reference source;
    Reference target;
    std::optional<int> repeatedStep; ///< where it is not the previous one
    std::optional<Colour> result;    ///< what a mix is said to turn into
};

/// What a sentence says, before it is held against any beakers.
struct Instruction {
    std::vector<Clause> clauses; ///< none if it is unreadable
    std::string fault;           ///< why it is unreadable
    std::string foreignColour;   ///< a colour in it that no chemical has
};

} // namespace statelens::alchemy
