// Plays an exported skeleton in the Pixi runtime, and prints its bones and slots on every frame of every clip.
//   node check.mjs RUNTIME_FOLDER NAME_ske.json NAME_tex.json
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, ...files] = process.argv.slice(2);
Object.assign(globalThis, { requestAnimationFrame: () => 0, cancelAnimationFrame: () => {} });
globalThis.navigator ??= { userAgent: "" };
const load = (name) => import(pathToFileURL(`${folder}/node_modules/${name}/lib/index.mjs`));
const [pixi, { PixiFactory: { factory } }] = [await load("pixi.js"), await load("pixi-dragonbones-runtime")];

const [skeleton, atlas] = files.map((file) => JSON.parse(readFileSync(file)));
factory.parseDragonBonesData(skeleton);
factory.parseTextureAtlasData(atlas, new pixi.Texture({ source: new pixi.TextureSource(atlas) }));
const { armature } = factory.buildArmatureDisplay(skeleton.armature[0].name);

function play({ name, duration }) {
  armature.animation.play(name);
  return Array.from({ length: duration }, (_, frame) => {
    armature.advanceTime((frame ? 1 : 1e-5) / skeleton.frameRate);
    const bones = armature.getBones().map(({ name, boneData: { length }, globalTransformMatrix: { a, b, tx, ty } }) => [
      name,
      [tx, ty, tx + a * length, ty + b * length],
    ]);
    const shown = armature.getSlots().filter((slot) => slot.displayIndex === 0);
    return { bones: Object.fromEntries(bones), slots: shown.map((slot) => [slot.name, [...slot._renderDisplay.vertices]]) };
  });
}
console.log(JSON.stringify(Object.fromEntries(skeleton.armature[0].animation.map((clip) => [clip.name, play(clip)]))));
