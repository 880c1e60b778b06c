import type { ComponentChildren, VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { ErrorMessage, mountApp } from "../shared/controls.js";
import { useUrlState, useWidth } from "../shared/hooks.js";
import { listDroppedFiles } from "../transcripts/files.js";
import type { SelectedFile } from "../worker/run-files.js";
import { parseConfig } from "./config.js";
import type { ExplorerForm } from "./form.js";
import { useMapInteraction } from "./map-interaction.js";
import { MapPanel, ZoomControls } from "./map-panel.js";
import { Profile } from "./profile.js";
import { PointPreview, Readout } from "./readout.js";
import { useRunOverlay } from "./run-overlay.js";
import { ExportControls, MAP_NAMES } from "./save.js";
import { SelfCheck } from "./self-check.js";
import { MapControls, SharedSettings, VariantControls } from "./settings.js";
import { type Change, DEFAULTS, selectSystem } from "./state.js";
import { SYSTEM_VIEWS } from "./systems/views.js";
import { importTerrain } from "./terrain-import.js";
import { type ActionStatus, useAction } from "./use-action.js";
import { useMaps } from "./use-maps.js";

/** Below this width (CSS pixels) the map is shorter, so that the landing fits on screen with it. */
const MIN_WIDE_LAYOUT = 600;

/** Imports what is dropped on the page: a single file as a terrain, and anything else as runs. */
function useDrop(
  { state, change }: ExplorerForm,
  importRuns: (files: SelectedFile[]) => Promise<void>,
): ActionStatus {
  const [status, runAction] = useAction(state);
  useEffect(() => {
    document.ondragover = (event): void => event.preventDefault();
    document.ondrop = (event): void => {
      event.preventDefault();
      if (!event.dataTransfer?.types.includes("Files")) return;
      const filesPromise = listDroppedFiles(event.dataTransfer);
      const side = (event.target as Element).closest?.(".second") ? "2" : "";
      void runAction("Reading…", async () => {
        const files = await filesPromise;
        if (files.length === 1 && files[0].directory === "") {
          const terrain = await importTerrain(files[0].file, side);
          change(
            { ...(state.system !== "throw" && selectSystem("throw")), ...terrain },
            { isUndoable: true },
          );
        } else await importRuns(files);
        return "";
      });
    };
  });
  return status;
}

/** Keeps its height while it is empty, so that the field being corrected below it does not move. */
function ResultSlot(props: {
  isEmpty: boolean;
  class?: string;
  children: ComponentChildren;
}): VNode {
  const element = useRef<HTMLDivElement>(null);
  // During a render, the element still has its previous content.
  const minHeight = props.isEmpty ? (element.current?.offsetHeight ?? 0) : 0;
  return (
    <div ref={element} class={props.class} style={`min-height:${minHeight}px`}>
      {props.children}
    </div>
  );
}

function Explorer(): VNode {
  const [state, change]: [ExplorerForm["state"], Change] = useUrlState(DEFAULTS, {
    keepUnknownKeys: true,
  });
  const config = useMemo(() => parseConfig(state), [state]);
  const maps = useMaps(state, config);
  const form = { state, errors: maps.errors, change };
  const interaction = useMapInteraction(config.variants[0], config.point, change);
  const { controls: runControls, overlay, importRuns } = useRunOverlay(form, config);
  const dropStatus = useDrop(form, importRuns);
  const [root, width] = useWidth();
  const view = SYSTEM_VIEWS[config.system];
  const isPair = config.variants.length > 1;
  const isNarrow = width < MIN_WIDE_LAYOUT;
  const along = state.profile === "column" ? "y" : "x";
  const hasMap = maps.requests.length > 0;
  const point = hasMap ? interaction.point : undefined;
  const renderMap = (index: number): VNode => (
    <MapPanel
      maps={maps}
      index={index}
      interaction={interaction}
      along={along}
      aspect={isNarrow ? 0.68 : isPair ? 0.9 : 0.85}
      overlay={index === 0 ? overlay : undefined}
    />
  );
  const editors = config.variants.map(
    (variant) =>
      view.VariantEditor && (
        <view.VariantEditor
          key={variant.side}
          form={form}
          variant={variant}
          aspect={isNarrow ? 0.5 : 0.3}
        />
      ),
  );
  const zoomControls = <ZoomControls interaction={interaction} hasMap={hasMap} />;
  const exportControls = <ExportControls requests={maps.requests} maps={maps.maps} />;
  const settings = <SharedSettings form={form} config={config} />;
  const readout = point && <Readout requests={config.requests} point={point} />;
  const preview = point && (
    <PointPreview
      requests={config.requests}
      point={point}
      view={view}
      aspect={isPair && !isNarrow ? 0.42 : 0.3}
    />
  );
  const profile = point && (
    <Profile
      plan={config.requests[0].plan}
      grids={maps.maps.slice(0, 2).map(({ grid, isStale }) => (isStale ? undefined : grid))}
      scale={maps.scales[0]}
      point={point}
      along={along}
      aspect={isPair || isNarrow ? 0.35 : 0.22}
      change={change}
    />
  );
  return (
    <div class={isPair ? "explorer pair" : "explorer single"} ref={root}>
      <ErrorMessage message={dropStatus.error} />
      <div class="toolbars">
        <MapControls form={form} config={config} />
        {!isPair && <VariantControls form={form} config={config} variant={config.variants[0]} />}
      </div>
      {isPair ? (
        <>
          <div class="columns maps">
            {MAP_NAMES.map((name, index) => (
              <section key={name} class={index === 1 ? "second" : ""}>
                <h2>{name}</h2>
                {index < 2 ? (
                  <VariantControls form={form} config={config} variant={config.variants[index]} />
                ) : (
                  <p class="note">Second map minus first map, cell by cell.</p>
                )}
                {renderMap(index)}
                <div>{editors[index]}</div>
              </section>
            ))}
          </div>
          <div class="row">
            {readout}
            {zoomControls}
          </div>
          <ResultSlot class="columns" isEmpty={!point}>
            {preview}
            {profile}
          </ResultSlot>
          {settings}
          {exportControls}
          {runControls}
        </>
      ) : (
        <div class="columns">
          <div>
            {renderMap(0)}
            {zoomControls}
            {exportControls}
            {runControls}
          </div>
          <div>
            {editors}
            <ResultSlot isEmpty={!point}>
              {readout}
              {preview}
            </ResultSlot>
            <ResultSlot class="profile-slot" isEmpty={!point}>
              {profile}
            </ResultSlot>
            {settings}
          </div>
        </div>
      )}
      <SelfCheck />
    </div>
  );
}

mountApp(<Explorer />);
