# With ROS 2 sourced, these use that ROS. Without, they install ROS 2 Jazzy's wheels into .venv.
PYTHON ?= python3
VENV := .venv
SEED ?= 3
VIDEO ?= soundrobot-run.mp4

ifdef SAY
  STORY := --say '$(SAY)'
else
  STORY := --scene furnished --television resource/rooms/television.flac --array respeaker --from-deg 160 \
    --say marvin --say 'marvin please go to the cube'
endif

ifdef ROS_DISTRO
  # The system's ROS was built against the system's Python packages, and against NumPy 1.
  VENV_OPTIONS := --system-site-packages
  PACKAGES := -e '.[sim,console,plot,data,test]' 'numpy<2'
else
  PACKAGES := -e '.[ros,sim,console,plot,data,test]'
endif
INSTALLED := $(VENV)/installed-for-$(or $(ROS_DISTRO),wheels)

.PHONY: run test install

run: $(INSTALLED)
	$(VENV)/bin/soundrobot sim $(STORY) --seed $(SEED) --video '$(VIDEO)'

test: $(INSTALLED)
	$(VENV)/bin/python -m pytest $(PYTEST_OPTIONS)

install: $(INSTALLED)

# The wheels and a sourced ROS must never mix, so a change from one to the other starts afresh.
$(INSTALLED): setup.cfg setup.py
	@echo 'Installing into $(VENV). The first time, this takes a few minutes.'
	$(PYTHON) -m venv $(VENV_OPTIONS) $(if $(filter-out $@,$(wildcard $(VENV)/installed-for-*)),--clear) $(VENV)
	$(VENV)/bin/python -m pip install --quiet --upgrade pip
	$(VENV)/bin/python -m pip install --quiet $(PACKAGES)
	touch $@
