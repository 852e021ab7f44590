"""The drawing of the sample character, in her bind pose."""

from pencil import LEAD, Colors, Sheet, curve, oval

FUR, FAR_FUR = ("#ee8a3c", "#c2531f", "#ffc27a"), ("#d9742f", "#a9451b", "#ee9c52")
CREAM = ("#fff4de", "#e6c39a", "#fffdf6")
COAT, FAR_COAT = ("#45a39b", "#1f6a70", "#9adcc6"), ("#2f8280", "#17525c", "#54aca2")
CLOTH, FAR_CLOTH = ("#4b5788", "#272c55", "#8593c4"), ("#3a436c", "#1f2344", "#5b679a")
SCARF, PAW = ("#f8cd4f", "#d98e1f", "#fff0a8"), ("#5c3a34", "#35201f", "#94665a")


def ground() -> Sheet:
    sheet = Sheet("ground")
    for row, (left, right) in enumerate([(470, 700), (420, 760), (450, 730), (510, 680)]):
        line = curve(f"{left},{797 + row * 6} {right},{797 + row * 6}")
        sheet.stroke("crayon", "#b79c78", line, [min(1, min(at, len(line) - at) / 12) for at in range(len(line))])
    for dash in ["300,803 385,802", "790,803 880,804", "235,804 275,803", "905,805 930,805"]:
        sheet.line(curve(dash), 0.55, "#8a7358")
    return sheet


def tail() -> Sheet:
    sheet, tip = Sheet("tail"), "262,432!"
    top = f"{tip} 305,446 352,450! 340,436! 400,452 460,494 510,545 575,562"
    bottom = "575,604!  510,616 440,618 386,604! 392,622! 350,602 318,570 280,515"
    sheet.paint(curve(f"{top}! {bottom}", True), FUR, 52)
    edge = "352,450! 366,486! 342,482! 356,524! 328,512! 336,556! 306,556!"
    sheet.paint(curve(f"{tip} 305,446 {edge} 280,515", True), CREAM, 26)
    sheet.line(curve(top))
    sheet.line(curve(f"{bottom} {tip}"))
    sheet.line(curve(edge), 0.5, FUR[1])
    for line in ["470,560 440,552 412,536", "450,588 420,584 396,572", "432,508 412,494 396,488"]:
        sheet.line(curve(line), 0.5, FUR[1])
    return sheet


def leg(name: str, cloth: Colors, fur: Colors) -> Sheet:
    sheet = Sheet(name)
    sheet.paint(curve("586,715! 620,715! 616,750! 586,750!", True), fur, 14)
    foot = "586,738! 583,766 582,790 596,799 640,800 668,796 672,782 654,769 626,762 616,752 617,738!"
    sheet.paint(curve(f"{foot} 608,744! 601,735! 594,744!", True), PAW, 16)
    sheet.line(curve(f"587,715 {foot} 620,715".replace("!", "")))
    sheet.line(curve("652,784 656,791 654,799"), 0.6)
    sheet.line(curve("638,786 642,792 640,799"), 0.6)
    back, front = "568,585 572,630 586,675 582,706", "632,585 637,630 638,675 630,708"
    sheet.paint(curve(f"600,556 {back}! 630,708! 638,675 637,630 632,585", True), cloth, 30)
    sheet.line(curve(back))
    sheet.line(curve(front))
    cuff = curve("578,704! 606,708 633,706! 631,724! 604,726 577,721!", True)
    sheet.fill(cuff, cloth[2])
    sheet.line([*cuff, cuff[0]], 0.85)
    return sheet


def arm(name: str, coat: Colors, across: float) -> Sheet:
    sheet = Sheet(name, lambda point: point + across)
    paw = "578,600 572,622 580,644 600,650 616,640 619,628! 628,620 624,608 612,600"
    sheet.paint(curve(paw, True), PAW, 16)
    sheet.line(curve(paw))
    sheet.line(curve("619,628 612,625 607,619"), 0.6)
    sheet.line(curve("592,648 591,641 593,634"), 0.5)
    back, front = "578,436 564,460 562,500 563,535 570,570 573,592", "614,446 617,470 612,505 609,535 614,568 618,590"
    sheet.paint(curve(f"596,432 {back}! 618,590! 614,568 609,535 612,505 617,470 614,446", True), coat, 26)
    sheet.line(curve(f"600,433 {back}"))
    sheet.line(curve(front))
    cuff = curve("571,590! 596,591 620,588! 619,605! 596,608 573,606!", True)
    sheet.fill(cuff, CREAM[0] if coat == COAT else CREAM[1])
    sheet.line([*cuff, cuff[0]], 0.85)
    return sheet


def body() -> Sheet:
    """The coat as it shows beside the arm, which hides a strip of it."""
    sheet = Sheet("coat")
    back, front = "572,410 552,445 545,500 542,555 536,604", "636,410 655,450 666,505 669,560 668,606"
    rim = f"{back}! 580,616! 576,540 578,462 592,448 603,464 598,540 604,618! 636,616 668,606!"
    sheet.fill(curve(f"{rim} 669,560 666,505 655,450 636,410!", True), COAT[0])
    whole = curve(f"{back}! 600,618 668,606! 669,560 666,505 655,450 636,410!", True)
    sheet.hatch(whole, COAT[1], 34)
    sheet.hatch(whole, COAT[2], -26, gap=9)
    for line in [back, front, "536,604 556,612 582,617", "610,618 640,615 668,606"]:
        sheet.line(curve(line))
    return sheet


def completion() -> Sheet:
    sheet = Sheet("completion")
    sheet.fill(curve("576,615! 573,540 574,460 592,443 608,462 603,540 609,617!", True), COAT[0])
    sheet.line(curve("572,615 584,617.5 596,618 608,618 618,617.6"))
    pocket = curve("577,552! 607,553! 607,578 593,588 578,578", True)
    sheet.fill(pocket, FAR_COAT[0])
    sheet.line([*pocket, pocket[0]], 0.6)
    return sheet


def buttons(turned: bool) -> Sheet:
    sheet, left = Sheet("buttons turned" if turned else "buttons"), 24 * turned
    sheet.line(curve(f"{640 - left * 0.6},440 {654 - left},500 {658 - left},560 {657 - left},{610 + 6 * turned}"), 0.7)
    for middle in [644 + 492j, 648 + 530j, 648 + 568j]:
        sheet.fill(oval(middle - left - turned, 3.5 + 1.5 * turned, 5), SCARF[0])
    return sheet


def scarf_end() -> Sheet:
    sheet = Sheet("scarf")
    top, bottom = "565,412 510,404 450,402 390,398 345,392", "565,434 510,438 450,440 390,442 342,440"
    sheet.paint(curve(f"{top}! 342,440! 390,442 450,440 510,438 565,434!", True), SCARF, 22)
    for x in (372, 398):
        sheet.fill(curve(f"{x},397! {x + 12},398! {x + 11},441! {x - 1},441!", True), "#d9533c")
    for line in [top, bottom, "345,392 345,416 342,440"]:
        sheet.line(curve(line), 0.9)
    for y in range(396, 440, 10):
        sheet.line(curve(f"344,{y} 332,{y - 1} 320,{y + 1}"), 0.8, SCARF[1])
    return sheet


def collar() -> Sheet:
    sheet, shape = Sheet("collar"), curve("556,398 546,420 560,440 606,450 650,446 664,426 652,402 604,394", True)
    sheet.paint(shape, SCARF, 24)
    sheet.line([*shape, shape[0]])
    sheet.line(curve("566,424 596,434 634,434"), 0.5, SCARF[1])
    return sheet


def ear(name: str, fur: Colors, across: float) -> Sheet:
    sheet, rim = Sheet(name, lambda point: point + across), "540,285! 524,230 524,170 540,116! 580,150 606,196 614,256!"
    sheet.paint(curve(rim, True), fur, 24)
    sheet.fill(curve("524,170! 540,116! 580,150! 564,152! 560,166! 546,158! 538,174!", True), PAW[0])
    inside = "560,262 548,222 552,182! 578,204 598,244"
    sheet.paint(curve(inside, True), CREAM if fur == FUR else (CREAM[1], "#c79b72", CREAM[0]), 20)
    sheet.line(curve(rim))
    sheet.line(curve(inside), 0.5)
    return sheet


def head(turned: bool) -> Sheet:
    def foreshortened(point: complex) -> complex:
        """Seen from nearer the front, the muzzle is shorter."""
        return point + max(0, point.real - 712) * (-0.62 + 0.1j if turned else -0.2)

    sheet = Sheet("head turned" if turned else "head", foreshortened)
    crown = "522,338! 520,298 546,252 604,229 664,236 706,268 724,306 754,325 800,334"
    jaw = "806,352 794,376 760,398 712,412 660,420 600,418 552,408"
    tufts = "504,396! 528,380! 486,356!"
    sheet.fill(curve(f"{crown} {jaw}! {tufts}", True), FUR[0])
    cheek = "522,338! 566,338 612,354 660,362 706,350 756,348 802,344!"
    sheet.fill(curve(f"{cheek} {jaw}! {tufts}", True), CREAM[0])
    for line in [crown, jaw, f"552,408! {tufts} 522,338"]:
        sheet.line(curve(line))
    return sheet


def head_shading() -> Sheet:
    """It stays clear of the muzzle, which turns."""
    sheet = Sheet("shading")
    crown = curve("522,338! 520,298 546,252 604,229 664,236 706,268 716,300 700,346! 660,360 612,352 566,336", True)
    sheet.hatch(crown, FUR[1], 58 + 6j)
    sheet.hatch(crown, FUR[2], -10 + 36j, gap=8)
    sheet.hatch(curve("522,340! 712,350! 712,411! 660,420 600,418 552,408! 528,380! 496,358!", True), CREAM[1], -26j)
    for x in (588, 600, 612):
        sheet.stroke("crayon", "#f0776a", curve(f"{x},378 {x + 10},362"), [0.6, 1, 1, 1, 0.6])
    sheet.line(curve("586,236 590,214 606,204! 606,220! 626,206! 626,230"), 0.8)
    sheet.fill(curve("588,240! 591,215 604,207! 604,224! 624,210! 624,240!", True), FUR[0])
    return sheet


def nose() -> Sheet:
    sheet = Sheet("nose", lambda point: point - 18)
    shape = curve("786,334 802,327 818,334 816,350 803,358 790,349", True)
    sheet.fill(shape, LEAD)
    sheet.line([*shape, shape[0]], 0.7)
    sheet.fill(oval(803 + 335j, 6, 3), "#a98b84")
    return sheet


# The middle of each eye, and half its width.
EYES = {"near": (646 + 306j, 22.0), "far": (702 + 302j, 9.5)}


def eye(side: str) -> tuple[Sheet, Sheet]:
    """The white with the brow, and the pupil."""
    (middle, wide), white, pupil = EYES[side], Sheet(f"{side} eye"), Sheet(f"{side} pupil")
    shape = oval(middle, wide, 27)
    white.fill(shape, "#fffdf7")
    white.line([*shape, shape[0]], 0.55)
    brow = [middle + complex(wide * x - wide * 0.25, y) for x, y in [(-0.7, -38), (-0.3, -43), (0.1, -44), (0.5, -42)]]
    white.line(brow, 1, PAW[0])
    pupil.fill(oval(middle + complex(wide * 0.2, 1), wide * 0.62, 19), "#4a2a20")
    pupil.fill(oval(middle + complex(wide * 0.38, -8), wide * 0.22, 5.5), "#ffffff")
    return white, pupil


def lids(symbol: str) -> Sheet:
    sheet = Sheet(f"lids {symbol}")
    for middle, wide in EYES.values():
        rim = oval(middle, wide + 2.5, 29.5)
        if symbol == "open":
            sheet.line(oval(middle, wide, 27)[12:23], 1)
        elif symbol == "half":
            sheet.fill([*rim[12:], rim[0]], FUR[0])
            sheet.line([middle + complex(wide * x / 3, 2 - x * x / 4) for x in range(-3, 4)])
        else:
            sheet.fill(rim, FUR[0])
            sheet.line([middle + complex(wide * x / 3, 14 - x * x) for x in range(-3, 4)])
    return sheet


# For each mouth: where its corner lies, how far it opens, and whether teeth show.
MOUTHS = {"rest": (684, 0, False), "MBP": (700, 0, False), "etc": (692, 11, True), "E": (684, 18, True),
          "AI": (688, 29, False), "O": (716, 27, False), "U": (730, 17, False), "FV": (702, 8, True),
          "L": (696, 23, True), "WQ": (736, 11, False)}


def mouth(symbol: str) -> Sheet:
    sheet, (corner, drop, has_teeth) = Sheet(f"mouth {symbol}"), MOUTHS[symbol]
    rise, middle = (730 - corner) / 5, (corner + 768) / 2
    lip = f"{corner},{377 - rise}! {middle},{379} 768,373!"
    if drop:
        shape = curve(f"{lip} {middle + 12},{377 + drop * 0.85} {middle - 12},{377 + drop}", True)
        sheet.fill(shape, "#7a2d2d")
        if has_teeth:
            sheet.fill(curve(f"{corner + 6},{379 - rise}! {middle},379 764,374! {middle},386", True), "#fffdf7")
        if drop > 15:
            sheet.fill(oval(complex(middle - 5, 373 + drop), (768 - corner) / 6, 4), "#ee8380")
        sheet.line([*shape, shape[0]], 0.7)
    else:
        sheet.line(curve(lip), 0.85)
    if corner < 700:
        sheet.line(curve(f"{corner + 4},{370 - rise} {corner - 2},{375 - rise} {corner - 4},{383 - rise}"), 0.7)
    return sheet
